CREATE TABLE `unchanged_files` (
	`phone_id` text NOT NULL,
	`path` text NOT NULL,
	`size` integer NOT NULL,
	`mtime` integer NOT NULL,
	`ctime` integer NOT NULL,
	`sha256` text NOT NULL,
	`identity` text NOT NULL,
	`photo_id` text NOT NULL,
	`version_id` text NOT NULL,
	PRIMARY KEY(`phone_id`, `path`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `unchanged_by_identity` ON `unchanged_files` (`identity`);--> statement-breakpoint
CREATE INDEX `unchanged_by_photo` ON `unchanged_files` (`photo_id`);--> statement-breakpoint
CREATE TABLE `unchanged_inputs` (
	`phone_id` text PRIMARY KEY NOT NULL,
	`inputs` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `pins_by_size` ON `pins` (`preview_size`);--> statement-breakpoint
CREATE INDEX `versions_by_size` ON `versions` (`size`);--> statement-breakpoint
CREATE INDEX `versions_by_name` ON `versions` (`name`);--> statement-breakpoint
CREATE INDEX `versions_in_other_albums` ON `versions` (`library_id`) WHERE also_in is not null;