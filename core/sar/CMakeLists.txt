phasor_room(USES core/workbench core/formats/layers)
