CREATE TABLE `protections` (
	`version_id` text PRIMARY KEY NOT NULL,
	`size` integer NOT NULL,
	`done` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `protections_by_size` ON `protections` (`done`,`size`);--> statement-breakpoint
ALTER TABLE `progress` ADD `mode` text;