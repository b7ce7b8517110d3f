"""One kernel under two settings, or two versions of a kernel."""
