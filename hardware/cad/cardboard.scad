// The cardboard build: the same lamp, in a box deep enough for an ordinary webcam. Depths are below the lid's top.

webcam_field = 30;  // degrees across the picture's short side: the narrowest that must do
webcam_body = 40;  // behind its lens
box_lens_depth = 160;
box_pi_lens_depth = 90;  // the Pi's wide camera can come nearer
box_depth = box_lens_depth + webcam_body;
box_shelf_depth = deck_top - trough_z;
box_lamp_radius = 57;  // half of this wall just fits across a sheet of A4
box_baffle_radius = 35;

module assert_cardboard() {
    assert(box_lens_depth * tan(webcam_field / 2) >= window_radius + aim_error,
           "The webcam does not see the whole window: raise box_lens_depth");
    for (depth = [box_lens_depth, box_pi_lens_depth]) {
        to_shelf = depth - box_shelf_depth;
        assert(box_baffle_radius >= window_radius * to_shelf / depth + aim_error,
               "The box's shelf hides the window's edge: raise box_baffle_radius");
        assert(box_baffle_radius * depth / to_shelf < box_lamp_radius - aim_error,
               "The box's lamp shines into the lens: lower box_baffle_radius");
        assert(box_lamp_radius * depth / (depth + box_shelf_depth) >= window_radius + glare_room,
               "The box's lamp reflects too near the window: raise box_lamp_radius");
    }
}

cardboard_sizes = [
    ["window_radius", window_radius], ["lens_below_lid", box_lens_depth], ["pi_lens_below_lid", box_pi_lens_depth],
    ["shelf_below_lid", box_shelf_depth], ["lamp_radius", box_lamp_radius], ["shield_radius", shield_radius],
    ["shield_height", shield_height], ["baffle_radius", box_baffle_radius],
];
