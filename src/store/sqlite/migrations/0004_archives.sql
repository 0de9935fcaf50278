ALTER TABLE `versions` ADD `archived` integer DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX `versions_archived` ON `versions` (`workspace`,`damaged`,`id`) WHERE archived = 1;