CREATE TABLE `progress` (
	`id` integer PRIMARY KEY NOT NULL,
	`cursor` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `retries` (
	`photo_id` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `shown` (
	`photo_id` text PRIMARY KEY NOT NULL,
	`album` text NOT NULL,
	`name` text NOT NULL,
	`version_id` text NOT NULL,
	`object` text NOT NULL,
	`sha256` text NOT NULL,
	`size` integer NOT NULL,
	`mtime` integer NOT NULL,
	`path` text NOT NULL,
	`owned` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `shown_by_path` ON `shown` (`path`);