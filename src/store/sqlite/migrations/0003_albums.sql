CREATE TABLE `album_changes` (
	`workspace` integer NOT NULL,
	`id` text NOT NULL,
	`ordinal` integer NOT NULL,
	`from` text,
	`to` text,
	`position` integer NOT NULL,
	PRIMARY KEY(`workspace`, `id`)
);
--> statement-breakpoint
ALTER TABLE `photos` ADD `also_in` text;