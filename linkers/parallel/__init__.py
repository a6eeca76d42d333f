"""Work spread over this machine's cores or a Dask cluster."""
