CREATE TABLE `backup_folders` (
	`folder` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
ALTER TABLE `versions` ADD `purge_seen_at` integer;--> statement-breakpoint
CREATE INDEX `versions_by_hash` ON `versions` (`workspace`,`sha256`);