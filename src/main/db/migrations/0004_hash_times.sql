CREATE TABLE `read_backs` (
	`library_id` text NOT NULL,
	`version_id` text NOT NULL,
	`at` integer NOT NULL,
	PRIMARY KEY(`library_id`, `version_id`)
);
--> statement-breakpoint
ALTER TABLE `hashes` ADD `hashed_at` integer;