ALTER TABLE `albums` ADD `renames` text;--> statement-breakpoint
ALTER TABLE `albums` ADD `formerly` text;