phasor_room(USES core/sar/model core/image)
