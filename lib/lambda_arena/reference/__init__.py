"""The reference answers. Import each module by name: a handout ships only those that it needs."""
