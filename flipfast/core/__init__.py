"""The types that readers, engines and writers exchange, and the threads that they run on."""
