"""The data types: spans, documents, resolutions and errors."""
