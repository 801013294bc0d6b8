"""Downloads, the encoder runtime and model folders."""
