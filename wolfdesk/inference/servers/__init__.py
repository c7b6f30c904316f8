"""Models that run on a server. The client libraries are imported only once a seat needs them."""
