"""Makes the web page that plays levels. The player itself is in resources/web."""
