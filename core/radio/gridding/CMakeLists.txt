phasor_room(USES core/radio/plan)
