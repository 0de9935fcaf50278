CREATE TABLE `sniffs` (
	`phone_id` text NOT NULL,
	`path` text NOT NULL,
	`size` integer NOT NULL,
	`mtime` integer NOT NULL,
	`ctime` integer NOT NULL,
	`trusted` integer NOT NULL,
	`is_picture` integer NOT NULL,
	PRIMARY KEY(`phone_id`, `path`)
);
