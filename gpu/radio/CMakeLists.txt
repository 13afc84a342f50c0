phasor_room(USES gpu/runtime core/radio/gridding)
