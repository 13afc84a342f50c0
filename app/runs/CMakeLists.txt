phasor_room(USES core/workbench gpu/radio gpu/sar gpu/cfar gpu/unwrap)
