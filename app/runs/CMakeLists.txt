phasor_room(USES
    core/radio/engine gpu/radio
    core/sar/engine gpu/sar
    core/cfar gpu/cfar
    core/unwrap/engine gpu/unwrap
)
