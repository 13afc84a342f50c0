phasor_room(USES core/workbench core/radio/gridding/cpu core/radio/simulator core/radio/sources)
