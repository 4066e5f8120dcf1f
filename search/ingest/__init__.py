"""From bytes to stored rows: files, folders, archives and downloads."""
