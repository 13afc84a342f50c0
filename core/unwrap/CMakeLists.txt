phasor_room(USES core/workbench)
