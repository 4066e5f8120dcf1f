"""Running a site: its limits, its workers and its health."""
