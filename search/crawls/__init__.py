"""Follow a site's links and add its documents to the library."""
