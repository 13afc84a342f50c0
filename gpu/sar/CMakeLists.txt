phasor_room(USES gpu/runtime core/sar/focusing)
