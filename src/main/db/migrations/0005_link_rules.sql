ALTER TABLE `albums` ADD `subfolders` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `albums` ADD `exclude` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `albums` ADD `mode_folders` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `albums` ADD `template` integer DEFAULT false NOT NULL;