"""Corpora: resumable shards on a pool of processes or a Dask cluster."""
