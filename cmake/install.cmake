# An installation is self-contained: bin/forager, and lib/forager/ with every library but the system's C library.
install(TARGETS forager forager_parquet RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin
        LIBRARY DESTINATION lib/forager)
install(RUNTIME_DEPENDENCY_SET libraries DIRECTORIES ${TOOLCHAIN}/lib
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|util)\\.so" LIBRARY DESTINATION lib/forager)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/forager)
install(DIRECTORY docs DESTINATION share/doc/forager)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME forager-${PROJECT_VERSION}-linux-${CMAKE_HOST_SYSTEM_PROCESSOR})
include(CPack)
