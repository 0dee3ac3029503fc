"""One module for each LMS, which names its `Adapter` as `ADAPTER`. Nothing lists them."""
