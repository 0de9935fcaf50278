CREATE TABLE `pending_objects` (
	`workspace` integer NOT NULL,
	`object` text NOT NULL,
	`state` text NOT NULL,
	PRIMARY KEY(`workspace`, `object`)
);
--> statement-breakpoint
ALTER TABLE `workspaces` ADD `clock` text;--> statement-breakpoint
ALTER TABLE `workspaces` ADD `logged` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
INSERT INTO `pending_objects` SELECT `workspace`, `object`, 'staged' FROM `loose_blocks`;
