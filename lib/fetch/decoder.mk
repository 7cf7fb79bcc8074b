LIBRARIES += libbrotlidec:libbrotli-dev
