"""Read files and folders as documents to ask, and say where in a file a piece of evidence stands."""

from .loading import LoadedDocuments, load_documents

__all__ = ["LoadedDocuments", "load_documents"]
