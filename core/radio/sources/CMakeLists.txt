phasor_room(USES core/radio/clean core/formats)
