def pytest_collectstart(collector):
    # A notebook's HTML may embed a picture, whose bytes depend on the fonts installed.
    # Its plain-text twin is still compared.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
