CREATE TABLE `cards` (
	`phone_id` text NOT NULL,
	`path` text NOT NULL,
	PRIMARY KEY(`phone_id`, `path`)
);
--> statement-breakpoint
CREATE TABLE `exclusions` (
	`phone_id` text NOT NULL,
	`path` text NOT NULL,
	`kind` text NOT NULL,
	`size` integer,
	`mtime` integer,
	`created_at` integer NOT NULL,
	PRIMARY KEY(`phone_id`, `path`)
);
