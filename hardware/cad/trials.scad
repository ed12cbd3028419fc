// Two quick prints that try the filament and the printer before the long ones. Both stand as they are printed.

// A pen for one die, with the cup's wall all round, and the gap and the sleeve on one side.
module wall_test() {
    pen = largest_die + 12;
    module frame(size) difference() {
        offset(cup_skin) square(size);
        square(size);
    }
    linear_extrude(largest_die + 4) {
        frame([pen, pen]);
        translate([pen + cup_skin, 0]) frame([cup_gap, pen]);
    }
}

// The deck's holes for the buttons and a beacon, and a post for each screw.
module fit_test() {
    holes = [[0, big_button[0]], [27, small_button[0]], [46, beacon_diameter]];
    posts = [[[18, 14], m2], [[27, 14], m25], [[36, 12], m3]];
    linear_extrude(2) difference() {
        hull() {
            for (hole = holes) translate([hole[0], 0]) circle(d = hole[1] + 6);
            for (post = posts) translate(post[0]) circle(d = 8);
        }
        for (hole = holes) translate([hole[0], 0]) circle(d = hole[1] + hole_fit);
        for (post = posts) translate(post[0]) circle(d = post[1][0] + nudge);
    }
    for (post = posts) translate(post[0]) between(1, 8) difference() {
        circle(d = post[1][0] + 3.2);
        circle(d = post[1][0]);
    }
}
