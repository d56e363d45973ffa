"""One module for each HTTP client, whose `watch` wraps the method that sends."""
