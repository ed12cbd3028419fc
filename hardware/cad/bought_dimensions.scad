// The parts you buy, in millimetres. "Unverified" marks a typical size: measure yours before printing.

/* [Camera Module 3 Wide] */
// Optics and height: Raspberry Pi's camera documentation.
camera_field = 67;  // degrees across the picture's short side
camera_focal_length = 2.75;
camera_f_number = 2.2;
camera_nearest_focus = 50;
camera_height = 12.4;
camera_pixels = 648;  // across the short side, as the firmware asks for them
// Board and holes are those of Camera Module 2 (same documentation), as NopSCADlib gives them.
// The origin is the lens, taken to be in line with the holes nearer the connector; the ribbon leaves towards +x.
camera_board = [23.862, 25, 1.1];
camera_back_edge = -14.5;
camera_holes = [[0, 10.5], [0, -10.5], [-12.5, 10.5], [-12.5, -10.5]];
camera_connector = [5.7, 21, 2.8];  // unverified; under the board, and counted in camera_height
camera_housing = 10.8;  // unverified; the square that holds the lens
ribbon_length = 200;
ribbon_width = 16;

/* [Raspberry Pi 4] */
// Positions: NopSCADlib, from the corner by the power socket. The connectors' heights are unverified.
pi_board = [85, 56, 1.4];
pi_holes = [[3.5, 3.5], [61.5, 3.5], [3.5, 52.5], [61.5, 52.5]];
pi_power_x = 11.2;
pi_camera_socket = [46.5, 11.5];
pi_usb2_y = 9;

/* [Power bank] */
// The largest that fits; its sockets face the hatch.
bank = [110, 62, 27];
bank_patch = 2.5;  // hook-and-loop under it
plug = [14, 13, 8];  // unverified; a right-angled USB-C plug: out from the socket, wide, thick
bank_plug = [18, 17, 9];  // unverified; a right-angled USB-A plug
power_switch = [18, 65, 28];  // unverified; the one in the cable: thick, long, wide

/* [Window] */
pane_diameter = 100;
pane_thickness = 3;  // sheet varies by 10%: measure it
pane_index = 1.49;
gasket_thickness = 1;  // the hatch's flap is cut from the same foam
disc_thickness = 2;  // the plate's clear floor, of the same acrylic

/* [Lamp] */
// Unverified.
strip_width = 8;
strip_thickness = 1.5;
lining_thickness = 0.2;  // white tape

/* [Buttons and lights] */
// Hole, flange, nut, depth below the deck's top with its wires.
// Sanwa OBSN-30. The hole, the nut and the panel limit are second-hand; the flange and depth are unverified.
big_button = [30, 35, 36, 42];
big_button_panel = 5;
small_button = [16, 19, 23, 36];  // unverified
led_diameter = 5;

/* [Panel] */
// Unverified. Hole and body (wide, tall), depth with the lead's bend, and the distance between its two screws.
usb_socket = [[15, 8], [21, 11], 36, 30];

/* [Other] */
driver_board = [50, 33, 24];  // with its plug and buzzer
usb_plug_room = [30, 22, 34];  // beyond the Pi's USB 2 sockets: out, wide, tall
glide = [19, 4];
smallest_die = 12;
largest_die = 20;
fingertip = 10;  // how thick it is

/* [Screws] */
// Pilot hole (the screw cuts its own thread), clearance hole, head diameter, head height, length.
m2 = [1.7, 2.3, 4, 1.6, 6];
m25 = [2.2, 2.8, 5, 2, 6];
m3 = [2.6, 3.4, 5.6, 2.4, 16];
m3_long = [2.6, 3.4, 5.6, 2.4, 35];
