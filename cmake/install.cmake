include(GNUInstallDirs)

set_target_properties(phasor phasor-cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # CUDA is off the loader's path
install(TARGETS phasor phasor-cli)
install(FILES resources/desktop/phasor.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES resources/icons/phasor.png DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/128x128/apps)
foreach(program phasor phasor-cli)
    install(FILES resources/desktop/phasor.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME ${program}.1)
endforeach()
install(DIRECTORY resources/presets resources/lessons DESTINATION ${CMAKE_INSTALL_DATADIR}/phasor)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/phasor)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/phasor)

# FFTW and QCustomPlot are under the GPL, so a build with CUDA may not be passed on.
if(PHASOR_WITH_CUDA)
    return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Phasor project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Workbench for coherent imaging")
set(CPACK_PACKAGE_DESCRIPTION "Wide-field radio imaging, SAR focusing, CFAR detection and phase unwrapping.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, and so hidden from dpkg-shlibdeps. Debian names a library's package after its soname.
string(REPLACE ".so." "" gdal_package ${GDAL_SONAME})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${gdal_package}, qt6-qpa-plugins, qt6-wayland, fonts-dejavu-core")
include(CPack)
