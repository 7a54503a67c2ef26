"""One module a page. Each parses the request, calls the library and renders a template."""
