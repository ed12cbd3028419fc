// Stand-ins for the bought parts, in their places, and the room that they and a screwdriver need.

module camera() {
    between(camera_z, camera_z + camera_board.z) difference() {
        translate([camera_back_edge, -camera_board.y / 2]) square([camera_board.x, camera_board.y]);
        each_at(camera_holes) circle(d = 2.2);
    }
    box([camera_front - camera_connector.x, -camera_connector.y / 2, camera_z - camera_connector.z],
        camera_connector + [0, 0, nudge]);
    between(camera_z + nudge, lens_z - 3) square(camera_housing, center = true);
    between(camera_z + nudge, lens_z) circle(d = 7);
}

module on_pi_board() translate(pi_at + [0, 0, pi_board.z]) rotate(180) children();

module fitting(at, size) box([at.x - size.x / 2, at.y - size.y / 2, -nudge], size);

module pi() on_pi_board() {
    between(-pi_board.z, 0) difference() {
        offset(r = 3) translate([3, 3]) square([pi_board.x - 6, pi_board.y - 6]);
        each_at(pi_holes) circle(d = 2.75);
    }
    for (y = [pi_usb2_y, 27]) fitting([78.5, y], [17.5, 14.5, 16]);
    fitting([76.5, 45.75], [21.5, 16, 13.5]);  // Ethernet
    fitting([32.5, 52.5], [50.8, 5, 8.5]);  // GPIO
    fitting([29.25, 32.5], [15, 15, 12]);  // processor, with a heatsink
    fitting([pi_power_x, 2.1], [9, 7.4, 3.3]);
    for (x = [26, 39.5]) fitting([x, 2.5], [6.6, 7.5, 3]);  // HDMI
    fitting([54, 5], [7, 15, 6]);  // audio
    for (at = [pi_camera_socket, [4, 28]]) fitting(at, [4, 22, 5.5]);
    box([-2.5, 22, -pi_board.z - 1.5], [16, 12, 1.5 + nudge]);  // SD card
}

module gpio_plugs() on_pi_board() box([7.1, 50, 8.5], [50.8, 5, 24]);

module room_for_usb_plug() on_pi_board() box([87.3, pi_usb2_y - usb_plug_room.y / 2, 0], usb_plug_room);

module inline_switch() {
    box(switch_at, power_switch - [3, 0, 0]);
    box(switch_at + [0, power_switch.y / 2 - 9, power_switch.z / 2 - 6], [power_switch.x, 18, 12]);
}

module microphone_socket() on_panel(socket_z) {
    between(-usb_socket[2], -wall) square(usb_socket[1], center = true);
    between(-wall - 6, -wall) square([usb_socket[3] + 8, usb_socket[1].y - 1], center = true);
    between(-wall - 1, -0.4) square(usb_socket[0], center = true);
}

// The body of a plug in the socket.
module room_at_panel() on_panel(socket_z) between(0, 60) square([24, 14], center = true);

// Foam, taped along its top edge. It laps the hatch's sides and top.
module hatch_flap() between(-1, hatch_top + 8) intersection() {
    difference() { outline(gasket_thickness); outline(); }
    translate([bank_at.x + bank.x, hatch_y - 4]) square([half_width, hatch_width + 8]);
}

camera_front = camera_back_edge + camera_board.x;
ribbon_z = camera_z - camera_connector.z / 2;
// One loose loop, which brings the contacts round to face the HDMI sockets as the Pi needs.
ribbon_route = let (socket = on_pi(pi_camera_socket), turn_x = 42, top = ribbon_z + 30) concat(
    [[camera_front, 0, ribbon_z]],
    [for (a = [-90:15:90]) [turn_x + 15 * cos(a), socket.y * max(a, 0) / 180, ribbon_z + 15 + 15 * sin(a)]],
    [for (a = [90:15:180]) [socket.x + 14 + 14 * cos(a), socket.y, top - 14 + 14 * sin(a)]],
    [[socket.x, socket.y, pi_at.z + pi_board.z + 5.5]]
);
ribbon_steps = [for (i = [1:len(ribbon_route) - 1]) norm(ribbon_route[i] - ribbon_route[i - 1])];
ribbon_needed = ribbon_steps * [for (step = ribbon_steps) 1] + 2 * 5;  // 5 mm inside each socket

module ribbon() {
    last = len(ribbon_route) - 1;
    polyhedron(
        [for (i = [0:last])
            let (along = ribbon_route[min(i + 1, last)] - ribbon_route[max(i - 1, 0)],
                 face = [-along.z, 0, along.x] / norm([along.x, along.z]) * 0.2,
                 across = [0, ribbon_width / 2, 0])
            for (side = [across + face, across - face, -across - face, -across + face]) ribbon_route[i] + side],
        concat(
            [[3, 2, 1, 0], [for (k = [0:3]) 4 * last + k]],
            [for (i = [0:last - 1], k = [0:3]) let (a = 4 * i + k, b = 4 * i + (k + 1) % 4)
                each [[a, b, b + 4], [a, b + 4, a + 4]]]
        )
    );
}

module power_cable() {
    socket = on_pi([pi_power_x, -1.6]);
    z = pi_at.z + pi_board.z + 1.6;
    y = socket.y + plug.x - 5;
    end = [bank_at.x + bank.x, bank_at.y + bank.y / 2, bank_at.z + bank.z / 2];
    box([socket.x - plug.y / 2 + 2, socket.y, z - plug.z / 2], [plug.y + 10, plug.x - 1.5, plug.z]);
    box(end - [0, bank_plug.y / 2 + 10, bank_plug.z / 2], bank_plug + [0, 10, 0]);
    // Both halves leave by the hatch, under the flap, for the switch.
    way_out = [inside - 4, hatch_y + 5, z];
    cable([[socket.x + 15, y, z], [60, y, z], [66, y + 7, z], [66, 18, z], way_out]);
    cable([end + [bank_plug.x - 5, -16, 0], way_out + [0, 0, 5]]);
}

module cable(route) for (i = [1:len(route) - 1]) hull() each_at([route[i - 1], route[i]]) sphere(d = 4.5, $fn = 6);

module stripboard() translate(board_at) {
    cube([driver_board.x, driver_board.y, 3]);
    box([26, 6, 1], [7.6, 20, 9]);  // ULN2003A
    box([41, 5, 1], [6, 23, driver_board.z - 1]);  // the hood's plug
    translate([9, 17, 1]) cylinder(d = 12, h = 11);  // buzzer
}

module button(size) rotate_extrude() polygon([
    [0, deck_top - size[3]], [size[0] / 4, deck_top - size[3]], [size[0] / 4, deck_under - 18],
    [size[0] / 2, deck_under - 18], [size[0] / 2, deck_under - 7], [size[2] / 2, deck_under - 7],
    [size[2] / 2, deck_under], [size[0] / 2, deck_under], [size[0] / 2, deck_top], [size[1] / 2, deck_top],
    [size[1] / 2, deck_top + 3], [size[0] * 0.4, deck_top + 3], [size[0] * 0.38, deck_top + 6], [0, deck_top + 7],
]);

module band(bottom, top, inner, outer)
    rotate_extrude() polygon([[inner, bottom], [outer, bottom], [outer, top], [inner, top]]);

module lamp_strip() band(strip_z, strip_top, shield_radius, led_radius);

module lamp_lining() band(trough_z, deck_under, lamp_radius - lining_thickness, lamp_radius);

// The shank is drawn at its core, inside the pilot hole. `way` is 1 for a screw driven upwards.
module screws(size, points, seat, way) each_at(points) translate([0, 0, seat]) scale([1, 1, way])
    rotate_extrude($fn = 12) polygon([
        [0, -size[3]], [size[2] / 2, -size[3]], [size[2] / 2, 0],
        [size[0] * 0.42, 0], [size[0] * 0.42, size[4]], [0, size[4]],
    ]);

module screwdriver(size, points, seat, way) each_at(points) translate([0, 0, seat]) scale([1, 1, way])
    between(-120, -size[3]) circle(d = size[2], $fn = 12);

// Size, places, the height of the head's seat, and the way it is driven.
screw_sets = [
    ["camera", m2, camera_holes, camera_z + camera_board.z, -1],
    ["pi", m25, [for (hole = pi_holes) on_pi(hole)], pi_at.z + pi_board.z, -1],
    ["chamber", m3, chamber_screws, 0, 1],
    ["panel", m3, panel_screws, 0, 1],
    ["bezel", m3_long, bezel_screws, shelf_z, 1],
    ["hood", m3, hood_screws, 0, 1],
];

module line_of_sight() rotate_extrude() polygon([[0, lens_z], [window_radius - 0.1, deck_top], [0, deck_top]]);
