CREATE TABLE `preview_refusals` (
	`version_id` text NOT NULL,
	`edge` integer NOT NULL,
	`reason` text NOT NULL,
	PRIMARY KEY(`version_id`, `edge`)
);
--> statement-breakpoint
ALTER TABLE `albums` ADD `previews` integer DEFAULT false NOT NULL;