"""From a problem's source notebook to its handout: building, proving and upgrading."""
