phasor_room(USES core/workbench core/sar/analysis core/sar/doppler core/sar/simulator)
