CREATE TABLE `album_changes` (
	`ordinal` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`from` text,
	`to` text,
	`pending` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `album_changes_id_unique` ON `album_changes` (`id`);--> statement-breakpoint
CREATE TABLE `externals` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`size` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `externals_by_name` ON `externals` (`name`,`size`);--> statement-breakpoint
ALTER TABLE `assets` ADD `video_id` text;--> statement-breakpoint
ALTER TABLE `assets` ADD `redated` integer DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX `assets_by_video` ON `assets` (`video_id`);