pkg_check_modules(zbar IMPORTED_TARGET zbar>=0.23.1)

add_node_module_if(zbar_FOUND "ZBar" pinhole-base PkgConfig::zbar Threads::Threads)
