CREATE TABLE `phone_choices` (
	`phone_id` text PRIMARY KEY NOT NULL,
	`given_name` text,
	`albums_under` text,
	`note_key` text,
	`offer_answered` integer NOT NULL
);
