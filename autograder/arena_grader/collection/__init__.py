"""From an LMS download to `submitted/`, with the roster and deadlines that this needs."""
