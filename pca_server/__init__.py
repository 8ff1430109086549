"""Everything that exists because there is a server: the HTTP API, uploads, jobs and the store."""
